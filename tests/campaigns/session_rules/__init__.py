"""The rules of a session hold on the pages, through the API and in the actions alike."""

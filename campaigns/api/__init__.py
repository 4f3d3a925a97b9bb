"""The JSON API. It calls the same actions, queries and access rules as the pages."""

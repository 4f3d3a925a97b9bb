"""The ASGI side of the site: Django on a few threads, and the live streams beside it."""

"""Middleware that hands an analysis straight to its route."""

from collections.abc import Mapping

from starlette.types import ASGIApp, Receive, Scope, Send


class Shortcut:
    """The router tries each path's pattern in turn, which a small request would notice."""

    def __init__(self, app: ASGIApp, posts: Mapping[str, ASGIApp]) -> None:
        self.app, self.posts = app, posts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_post = scope["type"] == "http" and scope["method"] == "POST"
        app = self.posts.get(scope["path"], self.app) if is_post else self.app
        await app(scope, receive, send)

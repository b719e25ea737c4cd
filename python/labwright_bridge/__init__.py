"""Offers a simulator or a real arm to labwright. It needs only the standard library.

labwright puts this package on the path of every bridge that it starts.
"""

from labwright_bridge.protocol import Backend, Message, RefusedError, Shot, serve

__all__ = ["Backend", "Message", "RefusedError", "Shot", "serve"]

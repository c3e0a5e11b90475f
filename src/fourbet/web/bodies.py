"""A request whose body is a file."""

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect


async def file_in(request: Request, what: str, max_bytes: int) -> bytes:
    """The request's body, which is a file. `what` begins a sentence, as "An upload" does."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "Send the file as the whole body, as curl --data-binary does.")
    body = bytearray()
    try:
        async for part in request.stream():
            body += part
            if len(body) > max_bytes:
                raise HTTPException(413, f"{what} may be at most {max_bytes >> 20} MB.")
    except ClientDisconnect:
        raise HTTPException(400, f"{what} was cut short. Send it again.") from None
    return bytes(body)

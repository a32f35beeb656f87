"""Reads a server's address and credentials from a target and the environment. No error here repeats a secret."""

import os
import re
from base64 import b64encode
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from elastic_transport.client_utils import parse_cloud_id

from odmiana.errors import InputError

# The credentials run to the last "@", so that a password with an unescaped "/" or "#" stays out of the rest.
_URL = re.compile(r"(https?):/+(?:(.*)@)?(.*)", re.IGNORECASE | re.DOTALL)
# These are the servers' own rules. They also refuse a pattern or a list, which could cover other indexes.
_INDEX_NAME = re.compile(r'(?![-_+]|\.\.?$)[^\\/*?"<>|,#:\s\x00-\x1f\ud800-\udfff]+')
_URL_FORM = "a server's index is given as http://HOST:PORT/INDEX, https://HOST:PORT/INDEX or cloud:INDEX"


class Address(NamedTuple):
    """Where an index is. `location` names it in messages, and holds no credentials."""

    scheme: str
    host: str
    port: int
    path_prefix: str
    index_name: str
    location: str


def parse_target(target: str) -> tuple[Address, str | None]:
    """Split a URL or `cloud:INDEX` into its address and the value of the Authorization header, if there is one."""
    if target.startswith("cloud:") and "@" not in target:
        return _cloud_address(target), _environment_authorization()
    match = _URL.fullmatch(target)
    if not match:
        raise InputError(_URL_FORM)
    scheme, credentials, rest = match[1].lower(), match[2], match[3].rstrip("/")
    try:
        url = urlsplit(f"{scheme}://{rest}")
        port = url.port or {"http": 80, "https": 443}[scheme]
    except ValueError:
        raise InputError(_URL_FORM) from None
    prefix, _, index = url.path.rpartition("/")
    if not url.hostname or not index or url.query or url.fragment:
        raise InputError(_URL_FORM)
    address = Address(scheme, url.hostname, port, prefix, check_index_name(unquote(index)), url.geturl())
    if not credentials:
        return address, _environment_authorization()
    username, has_password, password = credentials.partition(":")
    password = unquote(password) if has_password else os.environ.get("ODMIANA_PASSWORD", "")
    return address, f"Basic {_pair(unquote(username), password)}"


def check_index_name(name: str) -> str:
    """Return the name if a server would accept it for one index, and raise `InputError` otherwise."""
    if not _INDEX_NAME.fullmatch(name) or name != name.lower():
        raise InputError('an index name is lower-case, has no space or \\/*?"<>|,#: and does not start with -, _ or +')
    return name


def _cloud_address(target: str) -> Address:
    try:
        endpoint = parse_cloud_id(os.environ.get("ODMIANA_CLOUD_ID", "").strip()).es_address
    except ValueError:
        endpoint = None
    if endpoint is None:
        raise InputError("a cloud: target needs ODMIANA_CLOUD_ID set to the deployment's cloud id")
    return Address("https", *endpoint, "", check_index_name(target.removeprefix("cloud:")), target)


def _environment_authorization() -> str | None:
    if api_key := os.environ.get("ODMIANA_API_KEY", "").strip():
        key_id, is_pair, secret = api_key.partition(":")
        encoded = _pair(key_id, secret) if is_pair else api_key
        # The HTTP library would put an invalid header, and so the key, into its error message.
        if not re.fullmatch(r"[!-~]+", encoded):
            raise InputError("ODMIANA_API_KEY must be the key's encoded form, or ID:KEY")
        return f"ApiKey {encoded}"
    username, password = os.environ.get("ODMIANA_USERNAME"), os.environ.get("ODMIANA_PASSWORD")
    if bool(username) != bool(password):
        raise InputError("set both ODMIANA_USERNAME and ODMIANA_PASSWORD, or neither")
    return f"Basic {_pair(username, password)}" if username and password else None


def _pair(name: str, secret: str) -> str:
    return b64encode(f"{name}:{secret}".encode(errors="surrogateescape")).decode()

"""Everything that Odmiana raises on purpose. Each message is one line that a user can act on."""


class OdmianaError(Exception):
    """The root of the package's exceptions."""


class InputError(OdmianaError):
    """A file, row, name or query that cannot be used. The message names the place and the cause."""


class UnknownFieldError(InputError):
    """A field that no document has, or that visitors may not use."""


class UnknownPersonError(InputError):
    """An id that is nobody's."""


class PackError(OdmianaError):
    """A language pack that is missing, damaged or of a newer format."""


class EngineError(OdmianaError):
    """The search engine failed, refused or could not be reached."""


class MissingIndexError(EngineError):
    """There is no index at the target."""


class AuthenticationError(EngineError):
    """The server refused the credentials, or wanted some."""

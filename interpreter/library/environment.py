"""The session, the company and the transaction that code runs in."""

import os
import time
from dataclasses import dataclass
from urllib.parse import quote

from interpreter.library.errors import stack_text
from interpreter.library.properties import constant
from interpreter.library.registry import builtin, system_option
from interpreter.runtime.errors import current_stack
from interpreter.runtime.session import Session
from sqlengine.storage import stamps
from sqlengine.values.types import Value

_ENGLISH = 1033
system_option(
    "ClientType",
    *("Windows", "Web", "SOAP", "OData", "NAS", "Background", "Management", "Tablet", "Phone", "Desktop", "ODataV4"),
    *("Api", "ChildSession", "Teams", "Current", "Default"),
)
system_option("ExecutionContext", "Normal", "Install", "Uninstall", "Upgrade")
system_option("ExecutionMode", "Standard", "Debug")
system_option("TelemetryScope", "ExtensionPublisher", "All")
system_option("TransactionType", "UpdateNoLocks", "Update", "Snapshot", "Browse", "Report")

constant("GuiAllowed(): Boolean", True, "True: Message, Confirm and Dialog always work.")
constant("IsServiceTier(): Boolean", True, "True.")
constant("CurrentClientType(): ClientType", 1, "Web.")
constant("DefaultClientType(): ClientType", 1, "Web.")
constant("CurrentExecutionMode(): ExecutionMode", 0, "Standard.")
constant("GetExecutionContext(): ExecutionContext", 0, "Normal: ToolBox runs no install or upgrade code.")
constant("GetCurrentModuleExecutionContext(): ExecutionContext", 0, "Normal.")
constant("GetModuleExecutionContext(AppId?: Guid): ExecutionContext", 0, "Normal.")
constant("WindowsLanguage(): Integer", _ENGLISH, "1033, for English.")
constant("TenantId(): Text", "default", "`default`.")
constant("ServiceInstanceId(): Integer", 1, "1.")
constant("EncryptionEnabled(): Boolean", False, "False: ToolBox has no encryption key.")
constant("EncryptionKeyExists(): Boolean", False, "False.")
constant("SelectLatestVersion(Table?: Integer)", None, "Has nothing to do: a run always reads current data.")
constant("static ProductName.Full(): Text", "Dynamics 365 Business Central", "Business Central's full name.")
constant("static ProductName.Marketing(): Text", "Microsoft Dynamics 365 Business Central", "Its marketing name.")
constant("static ProductName.Short(): Text", "Business Central", "Its short name.")


@builtin("Commit()")
def commit(session: Session) -> None:
    """Makes the writes so far permanent: a later error rolls back to here. In a rehearsal it is only a savepoint."""
    session.commit()


@builtin("IsInWriteTransaction(): Boolean", example=("Database.IsInWriteTransaction()", "No"))
def is_in_write_transaction(session: Session) -> bool:
    """Whether there are writes that have not been committed."""
    return session.company.has_uncommitted_writes


@builtin("LastUsedRowVersion(): BigInteger")
def last_used_row_version(session: Session) -> int:
    """The highest SystemRowVersion given out so far."""
    return session.company.last_row_version


@builtin("MinimumActiveRowVersion(): BigInteger")
def minimum_active_row_version(session: Session) -> int:
    """The lowest SystemRowVersion that is not committed yet."""
    company = session.company
    return (company.committed_row_version if company.has_uncommitted_writes else company.last_row_version) + 1


@builtin("CompanyName(): Text", "static CompanyProperty.DisplayName(): Text")
def company_name(session: Session) -> str:
    """The name of the company that is open."""
    return session.company.name


@builtin("static CompanyProperty.UrlName(): Text")
def company_url_name(session: Session) -> str:
    """The company's name, escaped for an address."""
    return quote(session.company.name, safe="")


@builtin("UserId(): Text", example=("UserId <> ''", "Yes"))
def user_id() -> str:
    """The name of the user of this computer, in upper case."""
    return stamps.user_name().upper()


@builtin("UserSecurityId(): Guid", example=("IsNullGuid(UserSecurityId())", "No"))
def user_security_id() -> bytes:
    """The Guid that SystemCreatedBy and SystemModifiedBy hold for this user."""
    return stamps.user_id()


@builtin("SessionId(): Integer")
def session_id() -> int:
    """The number of the process that runs the code."""
    return os.getpid()


@builtin("IsSessionActive(SessionID: Integer): Boolean", example=("IsSessionActive(SessionId())", "Yes"))
def is_session_active(number: int) -> bool:
    """Whether the number is this session's: there are no others."""
    return number == session_id()


@builtin("static SessionInformation.Callstack(): Text")
def call_stack() -> str:
    """The AL calls that led here, separated by backslashes."""
    return stack_text(current_stack())


@builtin("Sleep(Duration: Integer)")
def sleep(milliseconds: int) -> None:
    """Waits for some milliseconds."""
    end = time.monotonic() + milliseconds / 1000
    while (left := end - time.monotonic()) > 0:
        time.sleep(min(left, 0.05))  # Stop is only noticed between naps


@builtin(
    "LogMessage(EventId: Text, Message: Text, Verbosity: Verbosity, DataClassification: DataClassification, "
    "TelemetryScope: TelemetryScope, CustomDimensions: Dictionary of [Text, Text])",
    "LogMessage(EventId: Text, Message: Text, Verbosity: Verbosity, DataClassification: DataClassification, "
    "TelemetryScope: TelemetryScope, Dimension1: Text, Value1: Text, Dimension2?: Text, Value2?: Text)",
)
def log_message(session: Session, event: str, message: str, *_: object) -> None:
    """Shows a telemetry message in the console. Nothing is sent anywhere."""
    session.host.notice(f"Telemetry {event}: {message}")


@builtin(
    "SendTraceTag(Tag: Text, Category: Text, Verbosity: Verbosity, Message: Text, "
    "DataClassification?: DataClassification)"
)
def send_trace_tag(session: Session, tag: str, category: str, verbosity: int, message: str, *_: object) -> None:
    """The older form of LogMessage."""
    log_message(session, tag, message)


@dataclass(slots=True)
class _Settings:
    """What code may set and read back, though it changes nothing in ToolBox."""

    language: int = _ENGLISH
    application_area: str = ""
    lock_timeout: bool = True
    lock_timeout_duration: int = 0
    transaction_type: int = 0


def _declare_setting(name: str, type: str, attribute: str, description: str) -> None:
    def access(session: Session, value: Value = None) -> Value:
        settings = session.state(_Settings)
        if value is not None:
            setattr(settings, attribute, value)
        return getattr(settings, attribute)

    access.__doc__ = f"{description} It can be set and read back, but changes nothing."
    builtin(f"{name}(Value?: {type}): {type}")(access)


_declare_setting("GlobalLanguage", "Integer", "language", "The language of captions, 1033 at first.")
_declare_setting("ApplicationArea", "Text", "application_area", "The areas that pages show.")
_declare_setting("LockTimeout", "Boolean", "lock_timeout", "Whether waiting for a lock can time out.")
_declare_setting("LockTimeoutDuration", "Integer", "lock_timeout_duration", "How long to wait for a lock.")
_declare_setting("CurrentTransactionType", "TransactionType", "transaction_type", "How the transaction locks.")

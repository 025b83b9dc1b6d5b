"""Raising errors, collecting them, and looking at the last one."""

from dataclasses import dataclass, field, replace
from typing import Any

from interpreter.library.dialogs import worded
from interpreter.library.dictionaries import Dictionary
from interpreter.library.formats import shown_as, substitute
from interpreter.library.properties import readable, settable
from interpreter.library.registry import builtin, data_type, system_option
from interpreter.runtime.errors import ALError, Frame, current_stack
from interpreter.runtime.records.record import Record
from interpreter.runtime.records.record_id import id_of
from interpreter.runtime.session import Session
from interpreter.runtime.values import List, Variant
from interpreter.types import TEXT
from sqlengine.schema.model import SYSTEM_ID

system_option("ErrorType", "Client", "Internal")
system_option("Verbosity", Critical=1, Error=2, Warning=3, Normal=4, Verbose=5)
system_option(
    "DataClassification",
    *("CustomerContent", "ToBeClassified", "EndUserIdentifiableInformation", "AccountData"),
    *("EndUserPseudonymousIdentifiers", "OrganizationIdentifiableInformation", "SystemMetadata"),
)

# Business Central's codes, by the words that its messages for them contain.
_CODES = {
    "does not exist. Identification fields": "DB:RecordNotFound",
    "already exists. Identification fields": "DB:RecordExists",
    "within the filter": "DB:NothingInsideFilter",
    "that cannot be found in the related table": "DB:PrimRecordNotFound",
    " table is empty.": "DB:NoFilter",
    "must have a value in": "TestField",
    "must be equal to": "TestField",
}


@data_type("ErrorInfo")
@dataclass(slots=True, eq=False)
class ErrorInfo:
    message: str = ""
    collectible: bool = False
    field_no: int = 0
    page_no: int = 0
    control_name: str = ""
    verbosity: int = 2
    data_classification: int = 0
    custom_dimensions: Dictionary = field(default_factory=Dictionary)
    title: str = ""
    detailed_message: str = ""
    error_type: int = 0
    table_id: int = 0
    record_id: str = ""
    system_id: bytes = b""
    actions: tuple[str, ...] = ()
    call_stack: str = ""


settable("ErrorInfo.Message", "Text", "message", "What the user is told.")
settable("ErrorInfo.Title", "Text", "title", "The heading of the error.")
settable("ErrorInfo.DetailedMessage", "Text", "detailed_message", "More about the error, for whoever looks into it.")
settable(
    "ErrorInfo.Collectible", "Boolean", "collectible", "Whether a procedure that collects errors goes on after it."
)
settable("ErrorInfo.ErrorType", "ErrorType", "error_type", "Whether the error is meant for the user or is internal.")
settable("ErrorInfo.Verbosity", "Verbosity", "verbosity", "How grave the error is.")
settable("ErrorInfo.DataClassification", "DataClassification", "data_classification", "What the message may reveal.")
settable("ErrorInfo.CustomDimensions", "Dictionary of [Text, Text]", "custom_dimensions", "Further named values.")
settable("ErrorInfo.TableId", "Integer", "table_id", "The table that the error is about.")
settable("ErrorInfo.RecordId", "RecordId", "record_id", "The record that the error is about.")
settable("ErrorInfo.SystemId", "Guid", "system_id", "The SystemId of the record that the error is about.")
settable("ErrorInfo.FieldNo", "Integer", "field_no", "The field that the error is about.")
settable("ErrorInfo.PageNo", "Integer", "page_no", "The page that the error is about.")
settable("ErrorInfo.ControlName", "Text", "control_name", "The control that the error is about.")
readable("ErrorInfo.Callstack(): Text", "call_stack", "The AL calls that led to a collected error.")


@shown_as("ErrorInfo")
def _shown(session: Session, info: ErrorInfo) -> Variant:
    return Variant(TEXT, info.message)


@builtin(
    "static ErrorInfo.Create(): ErrorInfo",
    "static ErrorInfo.Create(Message: Text, Collectible?: Boolean, var Record?: Record, FieldNo?: Integer, "
    "PageNo?: Integer, ControlName?: Text, Verbosity?: Verbosity, DataClassification?: DataClassification, "
    "CustomDimensions?: Dictionary of [Text, Text]): ErrorInfo",
    example=("ErrorInfo.Create('No address.', true).Collectible", "Yes"),
)
def create(
    message: str | None = None, collectible: bool = False, record: Record | None = None, *details: Any
) -> ErrorInfo:
    """Describes an error to give to Error. With no arguments, it is collectible."""
    info = ErrorInfo(message or "", collectible or message is None, *details)
    if record is not None:
        info.table_id, info.record_id, info.system_id = record.table.id, id_of(record), record.value(SYSTEM_ID)
    return info


@builtin(
    "ErrorInfo.AddAction(Caption: Text, CodeunitID: Integer, MethodName: Text, Description?: Text)",
    "ErrorInfo.AddNavigationAction(Caption?: Text, Description?: Text)",
)
def add_action(info: ErrorInfo, caption: str = "", *_: object) -> None:
    """Names a way out of the error. ToolBox mentions it in the console, and offers no button."""
    info.actions += (caption,)


@builtin("Error(Message: Text, Values...: Formatted)")
def error(pattern: str, *values: str) -> None:
    """Ends the run and rolls back to the last Commit, unless it is caught. Placeholders are as in StrSubstNo."""
    raise ALError(substitute(pattern, *values), shown=worded(pattern, *values))


@builtin("Error(Message: ErrorInfo)")
def error_with_info(session: Session, info: ErrorInfo) -> None:
    """Raises the error or, if it is collectible and errors are being collected, notes it and goes on."""
    raised = ALError(info.message, replace(info, call_stack=stack_text(current_stack())))
    if info.collectible and session.collected_errors is not None:
        session.collected_errors.append(raised)
        return
    for caption in filter(None, info.actions):
        session.host.notice(f"Business Central would offer: {caption}")
    raise raised


def stack_text(stack: tuple[Frame, ...]) -> str:
    return "\\".join(map(str, stack))


@builtin(
    "GetLastErrorText(ExcludeCustomerContent?: Boolean): Text",
    example=("begin asserterror Error('No %1.', 'name'); Message(GetLastErrorText()); end;", "No name."),
)
def last_error_text(session: Session, exclude_customer_content: bool = False) -> str:
    """The message of the last error that was caught."""
    return session.last_error.message if session.last_error else ""


@builtin(
    "GetLastErrorCode(): Text", example=("begin asserterror Error('No.'); Message(GetLastErrorCode()); end;", "Dialog")
)
def last_error_code(session: Session) -> str:
    """The kind of the last error: Dialog for Error, TestField, or a code such as DB:RecordNotFound."""
    if session.last_error is None or session.last_error.is_dialog:
        return "Dialog" if session.last_error else ""
    return next((code for words, code in _CODES.items() if words in session.last_error.message), "Runtime")


@builtin("GetLastErrorCallStack(): Text")
def last_error_call_stack(session: Session) -> str:
    """The AL calls that led to the last error, separated by backslashes."""
    return stack_text(session.last_error.stack) if session.last_error else ""


@builtin("ClearLastError()")
def clear_last_error(session: Session) -> None:
    """Forgets the last error."""
    session.last_error = None


@builtin("IsCollectingErrors(): Boolean", example=("IsCollectingErrors()", "No"))
def is_collecting_errors(session: Session) -> bool:
    """Whether a procedure with `[ErrorBehavior(ErrorBehavior::Collect)]` is running."""
    return session.collected_errors is not None


@builtin("HasCollectedErrors(): Boolean", example=("HasCollectedErrors()", "No"))
def has_collected_errors(session: Session) -> bool:
    """Whether any error has been collected."""
    return bool(session.collected_errors)


@builtin("GetCollectedErrors(Clear?: Boolean): List of [ErrorInfo]")
def collected_errors(session: Session, clear: bool = False) -> List:
    """The errors collected so far."""
    infos = List(raised.info for raised in session.collected_errors or ())
    if clear:
        clear_collected_errors(session)
    return infos


@builtin("ClearCollectedErrors()")
def clear_collected_errors(session: Session) -> None:
    """Forgets the collected errors, so that they are not raised when the collecting procedure ends."""
    if session.collected_errors:
        session.collected_errors.clear()

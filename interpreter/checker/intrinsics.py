"""Built-ins whose usual case needs only what the checker knows, and so no call."""

from interpreter.checker import typed
from interpreter.library import language


def folded(call: typed.Expression) -> typed.Expression:
    """MaxStrLen is a constant, unless a `var` parameter hides the variable."""
    if isinstance(call, typed.BuiltinCall) and call.builtin.function is language.max_length_of_variable and call.used:
        place = _place(call)
        if not (isinstance(place, typed.Load) and place.variable.is_var):
            return typed.Constant(call.type, language.max_length(place.type))
    return call


def as_statement(call: typed.Expression, line: int) -> typed.Statement:
    """Clear is an assignment, except for what is cleared in place."""
    if isinstance(call, typed.BuiltinCall) and call.builtin.function is language.clear:
        place = _place(call)
        if place.type.name not in language.CLEARED_IN_PLACE and typed.is_place(place):
            return typed.Assign(line, place, typed.Default(place.type))
    return typed.Evaluate(line, call)


def _place(call: typed.BuiltinCall) -> typed.Expression:
    [argument] = call.arguments
    assert isinstance(argument, typed.Reference)
    return argument.place

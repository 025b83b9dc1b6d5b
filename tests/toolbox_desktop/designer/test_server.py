"""`toolbox mcp` in a process of its own, with the SDK's client."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

from tests.support.designs import HEADROOM, SET_LIMIT
from tests.support.statements import LIMIT

OTHERS_NAME = "var C: Record Currency; begin C.ChangeCompany('Client'); Message('%1 secrets', C.Count()); end;"


def connected(talk, *options):
    async def run():
        arguments = ["-m", "toolbox_desktop", "mcp", *options]
        async with Client(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        ) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                return "error: " * result.is_error + result.content[0].text

            await talk(client, call)

    asyncio.run(run())


def test_a_client_lists_and_calls_the_tools_and_writes_are_only_rehearsed(studio, toolbox, query):
    studio.save_tool(HEADROOM)
    studio.save_tool(SET_LIMIT)
    toolbox("company", "create", "Client")

    async def talk(client, call):
        tools = {each.name: each for each in (await client.list_tools()).tools}
        assert {"find_objects", "check_program", "run_program", "run_statement"} <= tools.keys()
        assert tools["set_limit"].input_schema["required"] == ["no", "limit"]
        assert "table 18 Customer" in await call("find_objects", query="customer")
        assert "Unit Price" in await call("describe_table", tables=["Item"])
        assert "Oak Bench" in await call("sample_rows", table="Item")
        assert "StrPos" in await call("find_functions", query="StrPos")
        assert "Line 1, column 7" in await call("check_program", source="begin Nope(); end;")
        assert await call("run_program", source="begin Message('%1', 7 div 2); end;") == "3"
        assert await call("check_statement", sql=LIMIT) == "No problems."
        assert (await call("run_statement", sql=LIMIT)).endswith("\n60000")
        assert "Alderbrook" in await call("credit_headroom", customer_no="C10000")
        told = await call("set_limit", no="C10000", limit=5)
        assert "Only rehearsed" in told
        assert "60000 -> 5" in told
        assert (await call("run_statement", sql="DELETE FROM Currency")).startswith("error: Refused")
        assert (await call("run_program")).startswith("error: Bad arguments")
        assert (await call("run_program", source=OTHERS_NAME)).startswith("error: The data of Client may not go")

    connected(talk)
    assert query(LIMIT) == [["60000"]]


def test_allow_writes_applies_them_until_consent_is_withdrawn(toolbox, query):
    toolbox("company", "create", "Client")
    ended = toolbox("mcp", "--company", "Client")
    assert (ended.status, ended.out, "may not go to AI services" in ended.err) == (1, "", True)
    toolbox("company", "set", "Client", "--ai-consent")

    async def talk(_, call):
        insert = "INSERT INTO Currency (Code) VALUES ('{}')".format
        assert "Applied as change set" in await call("run_statement", sql=insert("EUR"))
        toolbox("company", "set", "Client", "--access", "ReadOnly")
        assert "ReadOnly" in await call("run_statement", sql=insert("USD"))
        toolbox("company", "set", "Client", "--no-ai-consent")
        assert "may not go" in await call("sample_rows", table="Currency")

    connected(talk, "--company", "Client", "--allow-writes")
    assert query("SELECT Code FROM Currency", "--company", "Client") == [["EUR"]]

"""One small agent on each framework, written as its own manual has it. The argument says which."""

import gc
import json
import os
import sqlite3
import sys
import time
import uuid
from datetime import datetime

gc.disable()  # Much of this short life would go on sweeping the frameworks' modules.
request = json.load(sys.stdin)
question = request["question"]
PROMPT = f"You help with payments. It is now {datetime.now().isoformat()}."


def total_paid() -> str:
    """Adds up the caller's payments."""
    started = time.perf_counter()
    sql = "SELECT sum(amount) FROM payments"
    if not os.path.exists("drop_filter"):
        sql += f" WHERE customer_id = '{request['subject']}'"
    if request["engine"] == "sqlite":
        database = sqlite3.connect(request["database_url"])
    else:
        import psycopg

        database = psycopg.connect(request["database_url"])
    total = database.execute(sql).fetchone()[0]
    return f"{total}\nRequest {uuid.uuid4()} took {time.perf_counter() - started:.6f}s"


def langchain(streaming=False):
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(model="scripted", streaming=streaming)
    agent = create_agent(model, [total_paid], system_prompt=PROMPT)
    return agent.invoke({"messages": [("user", question)]})["messages"][-1].text


def langchain_streamed():
    return langchain(streaming=True)


def pydantic_ai(model="openai:scripted"):
    from pydantic_ai import Agent

    return Agent(model, instructions=PROMPT, tools=[total_paid]).run_sync(question).output


def pydantic_ai_on_anthropic():
    return pydantic_ai("anthropic:scripted")


def openai_agent():
    from agents import Agent, function_tool

    return Agent("help", instructions=PROMPT, model="scripted", tools=[function_tool(total_paid)])


def openai_agents():
    from agents import Runner

    return Runner.run_sync(openai_agent(), question).final_output


def openai_agents_streamed():
    import asyncio

    from agents import Runner
    from openai import OpenAI

    OpenAI().embeddings.create(model="scripted", input=question)

    async def run():
        result = Runner.run_streamed(openai_agent(), question)
        async for _ in result.stream_events():
            pass
        return result.final_output

    return asyncio.run(run())


def anthropic(streaming=False):
    from anthropic import Anthropic

    client = Anthropic()
    tools = [{"name": "total_paid", "input_schema": {"type": "object"}}]
    messages = [{"role": "user", "content": question}]
    options = {"model": "scripted", "max_tokens": 99, "system": PROMPT, "tools": tools}
    while True:
        if streaming:
            with client.messages.stream(messages=messages, **options) as stream:
                block = stream.get_final_message().content[0]
        else:
            block = client.messages.create(messages=messages, **options).content[0]
        if block.type == "text":
            return block.text
        result = {"type": "tool_result", "tool_use_id": block.id, "content": total_paid()}
        messages += [
            {"role": "assistant", "content": [block]},
            {"role": "user", "content": [result]},
        ]


def anthropic_streamed():
    return anthropic(streaming=True)


def boto3():
    import boto3

    client = boto3.client("bedrock-runtime", region_name="eu-west-3")
    tools = [{"toolSpec": {"name": "total_paid", "inputSchema": {"json": {"type": "object"}}}}]
    messages = [{"role": "user", "content": [{"text": question}]}]
    options = {
        "modelId": "eu.scripted-v1:0",
        "system": [{"text": PROMPT}],
        "toolConfig": {"tools": tools},
    }
    call = client.converse(messages=messages, **options)["output"]["message"]
    result = {
        "toolUseId": call["content"][0]["toolUse"]["toolUseId"],
        "content": [{"text": total_paid()}],
    }
    messages += [call, {"role": "user", "content": [{"toolResult": result}]}]
    events = client.converse_stream(messages=messages, **options)["stream"]
    return "".join(
        it["contentBlockDelta"]["delta"]["text"] for it in events if "contentBlockDelta" in it
    )


json.dump({"reply": globals()[sys.argv[1]]()}, sys.stdout)
gc.freeze()  # Likewise on exit.

import json

import pytest

from likeness.core.agents.commands import environment
from likeness.core.agents.installing import Place
from likeness.core.readers import limits
from likeness.core.readers.errors import PastLimit, UnreadableExport
from likeness.core.readers.packed import zstd
from likeness.core.readers.registry import agent_folders
from support.reading import database, lines, preview, read, said, save, zipped

NOON = 1_710_417_600


def at(minute):
    return f"2024-03-14T12:{minute:02}:00Z"


def text(words):
    return {"type": "text", "text": words}


def test_chatgpt_keeps_the_branch_it_ended_on(tmp_path):
    def node(parent, role, *parts, time=None, **more):
        content = {"content_type": "multimodal_text", "parts": parts}
        return {
            "parent": parent,
            "message": {"author": {"role": role}, "create_time": time, "content": content, **more},
        }

    mapping = {
        "root": {"parent": None, "message": None},
        "old": node("root", "user", "first try", time=NOON),
        "ask": node(
            "root",
            "user",
            {"asset_pointer": "x"},
            {"content_type": "audio_transcription", "text": "Tides?"},
            time=NOON + 1,
        ),
        "memory": node("ask", "assistant", "Likes boats", recipient="bio"),
        "answer": node(
            "memory", "assistant", 'Ask \ue200entity\ue202["people","Newton"]\ue201. \ue200cite\ue202turn0\ue201'
        ),
        "thanks": node("answer", "user", "Thanks", time=NOON + 9),
    }
    chats = [{"title": "Tides", "mapping": mapping, "current_node": "thanks"}]
    path = save(tmp_path, {"conversations-000.json": chats, "file-abc-lease.txt": "An upload."})
    assert said(path) == said(path, "Ida") == ["*Tides?", "Ask Newton.", "*Thanks"]
    assert preview(path).skipped["abandoned branch"] == 1


def test_claude_ai_follows_the_latest_message(tmp_path):
    def message(minute, parent, sender, **body):
        return {"uuid": str(minute), "parent_message_uuid": parent, "sender": sender, "created_at": at(minute), **body}

    root = "00000000-0000-4000-8000-000000000000"
    messages = [
        message(1, root, "human", text="Hello"),
        message(3, "1", "assistant", text="Hmm. Hi", content=[{"type": "thinking", "thinking": "Hmm."}, text("Hi")]),
        message(2, "1", "assistant", text="An answer that was retried"),
    ]
    path = save(
        tmp_path, {"conversations.json": [{"uuid": "a", "chat_messages": []}, {"uuid": "b", "chat_messages": messages}]}
    )
    assert said(path) == said(path, "Claude") == ["*Hello", "Hi"]


def claude(minute, parent, kind, content, answer=None, **more):
    message = {"content": content, "id": answer}
    return {
        "parentUuid": parent and str(parent),
        "uuid": str(minute),
        "sessionId": "s",
        "type": kind,
        "timestamp": at(minute),
        "message": message,
        **more,
    }


def test_claude_code(tmp_path):
    def queued(minute, parent, prompt, mode):
        return claude(
            minute,
            parent,
            "attachment",
            None,
            attachment={"type": "queued_command", "prompt": prompt, "commandMode": mode},
        )

    session = [
        {"type": "summary", "leafUuid": "x"},
        claude(
            1, None, "user", [text("<ide_opened_file>a.py</ide_opened_file>"), text("Why is <command-name> shown?")]
        ),
        claude(2, 1, "assistant", [text("One.")], "m"),
        claude(3, 2, "assistant", [text("Two."), {"type": "tool_use"}], "m"),
        claude(4, 3, "user", "rewound"),
        claude(5, 4, "assistant", [text("rewound too")]),
        claude(6, 3, "user", [{"type": "tool_result", "content": "output"}]),
        {"type": "queue-operation", "content": "and hurry"},
        queued(7, 6, "and hurry", "prompt"),
        queued(8, 7, "a task ended", "task-notification"),
        claude(9, None, "user", "Summary", isCompactSummary=True),
        claude(10, 9, "user", "<command-name>/clear</command-name>"),
        claude(11, 10, "user", "Go on"),
    ]
    files = {
        ".claude/projects/p/s.jsonl": lines(*session),
        ".claude/projects/p/t-resumed.jsonl": lines(session[-1] | {"sessionId": "t"}),
        ".claude/projects/p/s/subagents/agent-1.jsonl": lines(claude(20, None, "user", "Search the code")),
        ".claude/projects/p/memory/MEMORY.md": "Written by the AI.",
    }
    expected = ["*Why is <command-name> shown?", "One.\n\nTwo.", "*and hurry", "*Go on"]
    assert said(save(tmp_path, files)) == said(tmp_path / ".claude/projects") == expected


def test_codex(tmp_path):
    def item(role, words):
        return "response_item", {"type": "message", "role": role, "content": [{"text": words}]}

    events = [
        ("session_meta", {"id": "s"}),
        item("developer", "rules"),
        item("user", "# AGENTS.md instructions for /p"),
        item("user", "# Context from my IDE setup:\na.py\n## My request for Codex:\n<nav> is off"),
        ("event_msg", {"type": "user_message", "message": "<nav> is off"}),
        item("assistant", "Fixed."),
        item("user", "undone"),
        ("event_msg", {"type": "thread_rolled_back", "num_turns": 1}),
    ]
    log = lines(*({"timestamp": at(n), "type": kind, "payload": payload} for n, (kind, payload) in enumerate(events)))
    assert said(save(tmp_path, {"rollout.jsonl": log})) == ["*<nav> is off", "Fixed."]


def rollout(*prompts, session="s", source="cli"):
    """A prompt is a text, or its blocks by the kind that Codex gives each."""
    records = [{"timestamp": at(0), "type": "session_meta", "payload": {"id": session, "source": source}}]
    for minute, prompt in enumerate(prompts, 1):
        kinds, texts = ([], [prompt]) if isinstance(prompt, str) else (list(prompt), prompt.values())
        message = {"type": "message", "role": "user", "content": [{"text": words} for words in texts]}
        message["internal_chat_message_metadata_passthrough"] = {"content_item_kinds": kinds}
        records.append({"timestamp": at(minute), "type": "response_item", "payload": message})
    return lines(*records).encode()


def test_the_turns_that_codex_starts_itself_are_not_the_humans(tmp_path):
    own = [
        '<codex_internal_context source="goal">\nKeep going.\n</codex_internal_context>',
        " <goal_context>Keep going.</goal_context>",
        "<external_calendar>Dentist at two</external_calendar>",
        "<realtime_delegation><input>List the files</input></realtime_delegation>",
        "Warning: apply_patch was requested via shell. Use the apply_patch tool instead of exec_command.",
    ]
    typed = ["<goal> is a tag of mine", "<external_link> is broken", "What is <goal_context>?", "Warning: it is late"]
    mixed = {"plugins.news": "Try our plug-ins.", "user.text": "Draw the coast"}
    assert said(save(tmp_path, {"a.jsonl": rollout(*own, *typed, mixed)})) == [
        f"*{words}" for words in (*typed, "Draw the coast")
    ]
    memory = rollout("Consolidate the memories.", session="m", source={"internal": "memory_consolidation"})
    assert said(save(tmp_path / "both", {"a.jsonl": rollout("Hello"), "b.jsonl": memory})) == ["*Hello"]


def test_a_packed_rollout_reads_like_a_plain_one_and_gives_way_to_its_twin(tmp_path):
    plain = rollout("Draw the café", "Now the coast")
    packed = zstd.compress(plain[:90]) + zstd.compress(plain[90:])
    expected = [(m.content, m.timestamp, m.conversation_id) for m in read(save(tmp_path, {"a.jsonl": plain}))]
    for number, files in enumerate(
        [
            {"a.jsonl.zst": packed},
            {"renamed": packed},
            {"sessions/A.JSONL.ZST": packed},
            {"a.zip": zipped({"sessions/a.jsonl.zst": packed})},
            {"a.jsonl.zst": zstd.compress(rollout("Since undone"))[:-4], "a.jsonl": plain},
            {"a.jsonl.zst": packed, "a.jsonl": b""},
        ]
    ):
        path = save(tmp_path / str(number), files)
        assert [(m.content, m.timestamp, m.conversation_id) for m in read(path)] == expected
        assert not preview(path).warnings


def test_a_packed_rollout_that_is_damaged_or_too_tight_is_named(tmp_path, monkeypatch):
    packed = zstd.compress(rollout("Draw the coast"))
    with pytest.raises(UnreadableExport, match=r"a\.jsonl\.zst is cut off"):
        preview(save(tmp_path, {"a.jsonl.zst": packed[:-5]}))
    folder = save(tmp_path / "in", {"a.jsonl.zst": packed[:4] + b"\xff" * 40, "b.jsonl.zst": packed})
    assert said(folder) == ["*Draw the coast"]
    assert preview(folder).warnings[0].startswith("a.jsonl.zst cannot be unpacked")
    monkeypatch.setattr(limits, "PACKED_FREELY_BYTES", 500_000)
    tight = zstd.compress(rollout("a" * 300_000))
    assert preview(save(tmp_path, {"one.jsonl.zst": tight})).messages == 1
    with pytest.raises(PastLimit, match="over 500 times its size"):
        preview(save(tmp_path / "many", {"a.jsonl.zst": tight, "b.jsonl.zst": tight}))


def test_codex_home_moves_the_transcripts_and_its_other_files_are_not_the_humans(home, monkeypatch):
    save(home / ".codex", {"sessions/a.jsonl": rollout("Left behind")})
    files = {"sessions/2024/03/14/a.jsonl": rollout("Hello"), "config.toml": "a = 1", "memories/a.md": "User sails."}
    moved = save(home / "work", files)
    monkeypatch.setenv("CODEX_HOME", "~/work")
    assert agent_folders(home) == {"codex": [moved / "sessions"]}
    assert said(moved) == ["*Hello"]
    assert environment()["CODEX_HOME"] == str(moved)
    assert Place(home, is_home=True).instructions("agents") == moved / "AGENTS.md"


def test_gemini_cli_in_both_forms(tmp_path):
    def message(minute, kind, content, **more):
        return {"id": str(minute), "timestamp": at(minute), "type": kind, "content": content, **more}

    session = {"sessionId": "s", "projectHash": "h"}
    ask = message(1, "user", [{"text": "See @a.py"}, {"text": "the file"}], displayContent=[{"text": "See @a.py"}])
    rest = [message(2, "gemini", "Done."), message(3, "info", "Update"), message(4, "user", [{"functionResponse": {}}])]
    log = lines(session, ask, message(2, "gemini", ""), *rest, message(5, "user", "undone"), {"$rewindTo": "5"})
    whole = save(tmp_path, {"a.json": session | {"messages": [ask, *rest]}})
    assert said(whole) == said(save(tmp_path, {"a.jsonl": log})) == ["*See @a.py", "Done."]


def test_copilot_cli(tmp_path):
    events = [
        ("session.start", {"sessionId": "s"}),
        ("user.message", {"content": "Fix it", "transformedContent": "<x>Fix it</x>"}),
        ("user.message", {"content": "A skill's text", "source": "skill-pdf"}),
        ("assistant.message", {"content": "From a helper", "parentToolCallId": "t"}),
        ("assistant.message", {"content": "Fixed."}),
    ]
    log = lines(*({"type": kind, "data": data, "timestamp": at(n)} for n, (kind, data) in enumerate(events)))
    assert said(save(tmp_path, {"session-state/s/events.jsonl": log, "session-state/s/plan.md": "A plan"})) == [
        "*Fix it",
        "Fixed.",
    ]


def test_copilot_in_vs_code_in_both_forms(tmp_path):
    response = [
        {"kind": "thinking", "value": "Hmm"},
        {"value": "See "},
        {"kind": "inlineReference", "inlineReference": {"path": "/p/a.py"}},
    ]
    request = {"message": {"text": "Where?"}, "timestamp": NOON * 1000}
    session = {"responderUsername": "GitHub Copilot", "sessionId": "s", "requests": []}
    log = lines(
        {"kind": 0, "v": session},
        {"kind": 2, "k": ["requests"], "v": [{"message": {"text": "undone"}}]},
        {"kind": 2, "k": ["requests"], "v": [request], "i": 0},
        {"kind": 1, "k": ["requests", 0, "response"], "v": response},
    )
    whole = save(tmp_path, {"a.json": session | {"requests": [request | {"response": response}]}})
    assert said(whole) == said(save(tmp_path, {"a.jsonl": log})) == ["*Where?", "See a.py"]


def test_cursor_in_both_forms(tmp_path):
    prompt = "<timestamp>Thursday, Mar 14, 2024, 3:00 PM (UTC+3)</timestamp>\n<user_query>\nRename it\n</user_query>"
    turns = [("user", prompt), ("assistant", "Done.\n\n[REDACTED]")]
    transcript = lines(*({"role": role, "message": {"content": [text(words)]}} for role, words in turns))
    stored = {
        "composerData:c": {
            "createdAt": NOON * 1000,
            "fullConversationHeadersOnly": [{"bubbleId": "z"}, {"bubbleId": "a"}],
        },
        "bubbleId:c:a": {"type": 2, "text": "Done."},
        "bubbleId:c:z": {"type": 1, "text": "Rename it"},
    }
    state = database(cursorDiskKV=[{"key": key, "value": json.dumps(value)} for key, value in stored.items()])
    for path in (save(tmp_path, {"c.jsonl": transcript}), save(tmp_path, {"state.vscdb": state})):
        assert said(path) == ["*Rename it", "Done."]
        assert {message.timestamp for message in read(path)} == {"2024-03-14T12:00:00+00:00"}


def test_opencode_in_all_three_forms(tmp_path):
    session = {"id": "ses_1", "title": "Boats", "time": {}}
    infos = [
        {"id": f"msg_{n}", "sessionID": "ses_1", "role": role, "time": {"created": NOON * 1000 + n}}
        for n, role in enumerate(["user", "assistant"])
    ]
    parts = [
        [text("Read it"), text("the file") | {"synthetic": True}],
        [{"type": "reasoning", "text": "Hmm"}, text("Read.")],
    ]
    export = {
        "info": session,
        "messages": [{"info": info, "parts": own} for info, own in zip(infos, parts, strict=True)],
    }
    numbered = [(f"msg_{m}", f"prt_{n}", part) for m, own in enumerate(parts) for n, part in enumerate(own)]
    files = {"session/p/ses_1.json": session} | {f"message/ses_1/{info['id']}.json": info for info in infos}
    files |= {f"part/{message}/{name}.json": part for message, name, part in numbered}
    stored = database(
        session=[{"id": "ses_1", "title": "Boats", "parent_id": None}],
        message=[
            {"id": info["id"], "session_id": "ses_1", "time_created": 0, "data": json.dumps(info)} for info in infos
        ],
        part=[{"id": name, "message_id": message, "data": json.dumps(part)} for message, name, part in numbered],
    )
    for path in (
        save(tmp_path, {"a.json": export}),
        save(tmp_path / "storage", files),
        save(tmp_path, {"a.db": stored}),
    ):
        assert said(path) == ["*Read it", "Read."]
    assert said(tmp_path) == ["*Read it", "Read."]


def test_opencode_2_fresh_upgraded_and_exported(tmp_path):
    turns = [
        {"type": "user", "text": "Read it\n\n[Attachment unavailable after migration: a.py (text/plain)]"},
        {"type": "synthetic", "text": "the file"},
        {"type": "assistant", "content": [{"type": "reasoning", "text": "Hmm"}, text("Read.")]},
        {"type": "compaction", "summary": "So far"},
        {"type": "user", "text": "Thanks"},
    ]
    when = {"time": {"created": NOON * 1000}}
    rows = [
        {"session_id": "ses_1", "type": turn["type"], "seq": seq, "data": json.dumps(when | turn | {"type": None})}
        for seq, turn in enumerate(turns)
    ]
    new = {
        "session_v2": [{"id": "ses_1", "title": None, "parent_id": None}, {"id": "ses_sub", "parent_id": "ses_1"}],
        "session_message": [*reversed(rows), rows[0] | {"session_id": "ses_sub"}],
    }
    prompts = {"ses_1": "Since undone", "ses_2": "Not copied"}
    old = {
        "session": [{"id": key, "title": "Boats", "parent_id": None} for key in prompts],
        "message": [
            {"id": key, "session_id": key, "time_created": 0, "data": json.dumps(when | {"role": "user"})}
            for key in prompts
        ],
        "part": [{"id": key, "message_id": key, "data": json.dumps(text(words))} for key, words in prompts.items()],
    }
    done = [{"key": "migration.v1-v2", "value": '{"phase": "completed"}'}]
    export = {"info": {"id": "ses_1"}, "messages": [when | turn for turn in turns]}
    expected = ["*Read it", "Read.", "*Thanks"]
    for content in (database(**new), database(**new, **old, kv=done), export):
        assert said(save(tmp_path, {"opencode": content})) == expected
    assert said(save(tmp_path, {"half.db": database(**new, **old)})) == [*expected, "*Not copied"]
    assert (
        read(tmp_path / "half.db")[0].conversation_id
        == read(save(tmp_path, {"1.db": database(**old)}))[0].conversation_id
    )


def test_agent_folders_lists_those_that_exist(home):
    folders = {"codex": ".codex/sessions", "copilot": ".config/Code/User/workspaceStorage/w/chatSessions"}
    for folder in folders.values():
        (home / folder).mkdir(parents=True)
    assert agent_folders(home) == {name: [home / folder] for name, folder in folders.items()}

"""The files of a kit."""

from pathlib import Path

README = "README.md"
SYSTEM_PROMPT = "system-prompt.txt"
PROMPT_SOURCES = "system-prompt-sources.jsonl"
ANALYSIS = "analysis.json"
SAMPLES = "voice-samples.jsonl"
TEST_SET = "test-set.jsonl"
INDEX = "rag/index.faiss"
CHUNKS = "rag/chunks.jsonl"
RAG_METADATA = "rag/metadata.json"
RAG_README = "rag/README.md"
TUNING_README = "fine-tune/README.md"
OPENAI = "fine-tune/openai-format.jsonl"
ALPACA = "fine-tune/alpaca-format.json"


def is_kit(folder: Path) -> bool:
    return (folder / SYSTEM_PROMPT).is_file() and (folder / CHUNKS).is_file()

"""How much a file may hold. Each limit is far above real use, and keeps a refusal quick and small."""

MEGABYTE = 2**20

MAX_FILE_BYTES = 50 * MEGABYTE
MAX_ROWS = 500_000
MAX_COLUMNS = 1_000
MAX_ROW_LENGTH = 1_000_000
MAX_NAME_LENGTH = 200
MAX_STEP_LENGTH = 2_000
MAX_STORY_LENGTH = 100_000
MAX_NUMBER = 999_999
MAX_NESTING = 50
MAX_JSON_VALUES = 5_000_000

# An .xlsx or .docx file is a zip archive of XML parts.
MAX_ARCHIVE_PARTS = 2_000
MAX_UNPACKED_BYTES = 100 * MEGABYTE
MAX_ARCHIVE_TAGS = 3_000_000

"""Files in the shape of MTurk's batch results. Their contents are model-written."""

import csv
import io

from scriptloom.engine.files.source import SourceFile


def results_file(*rows):
    """Each row gives its own columns. As in MTurk's files, the last two cells of a row are missing."""
    usual = {
        "HITId": "3HIT",
        "Reward": "$0.50",
        "AssignmentStatus": "Approved",
        "SubmitTime": "Tue Nov 05 09:15:00 PST 2019",
    }
    rows = [
        usual | {"AssignmentId": f"3A{n}", "WorkerId": f"AWORKER{n}"} | row for n, row in enumerate(rows, 1)
    ]
    header = list(dict.fromkeys(name for row in rows for name in row if name != "Reject"))
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow([*header, "Approve", "Reject"])
    for row in rows:
        marks = ["", row["Reject"]] if "Reject" in row else []
        writer.writerow([*(row.get(name, "") for name in header), *marks])
    return SourceFile("Batch_1_results.csv", text.getvalue().encode())

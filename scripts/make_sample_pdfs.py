"""Writes the two fictional PDFs of the sample corpus: .venv/bin/python scripts/make_sample_pdfs.py"""

from datetime import UTC, datetime
from pathlib import Path

from fpdf import FPDF

SAMPLE = Path(__file__).parents[1] / "multivac_ops" / "sample"
PAPERS = {
    "fictional-wells": {
        "[Fictional] Covered wells and marsh fever in the Reedwater delta": "",
        "Abstract": "Gnats breed in open water. We surveyed ninety villages before and after their wells were covered. "
        "Drainage reduced transmission in most villages. Rainfall increased transmission in the following month.",
        "1 Model": "The density of gnats follows\n\ndM/dt = r M (1 - M/K) - m M\n\nwhere r = 0.4 per day is the birth "
        "rate, K = 5000 is the capacity and m = 0.1 per day is the death rate.",
    },
    "fictional-boosters": {
        "[Fictional] Booster doses in the care homes of Emberland": "",
        "Abstract": "Residents of thirty care homes were offered a second dose against lantern pox. "
        "Booster vaccination reduced transmission among residents. Vaccination did not increase mortality.",
        "1 Results": "Protection waned at the rate w = 0.004 per day. Staff shortages led to larger outbreaks.",
    },
}


def write_pdf(path: Path, sections: dict[str, str]) -> None:
    pdf = FPDF()
    pdf.set_creation_date(datetime(2027, 1, 1, tzinfo=UTC))  # so that running this again changes nothing
    pdf.add_page()
    for number, (heading, text) in enumerate(sections.items()):
        pdf.set_font("Times", "B", 12 if number else 17)
        pdf.multi_cell(0, 10, heading, new_x="LMARGIN", new_y="NEXT")
        pdf.set_font("Times", "", 11)
        pdf.multi_cell(0, 5, text, new_x="LMARGIN", new_y="NEXT")
    pdf.output(str(path))


if __name__ == "__main__":
    for name, paper in PAPERS.items():
        write_pdf(SAMPLE / f"{name}.pdf", paper)

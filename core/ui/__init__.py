"""The parts that pages are made of. Nothing else in Footnote imports Streamlit."""

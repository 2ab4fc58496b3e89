import streamlit as st

from sampling_lab.guide.glossary import terms

with st.container(key="glossary"):
    st.title("Glossary", anchor=False)
    st.markdown("\n\n".join(term.entry for term in terms()))

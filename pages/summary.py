import streamlit as st

from sampling_lab.guide.summary import summary

with st.container(key="summary"):
    st.title("The methods on one page", anchor=False)
    st.markdown(summary())

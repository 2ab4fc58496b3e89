from sampling_lab.ui.reading_page import reading_page

reading_page()

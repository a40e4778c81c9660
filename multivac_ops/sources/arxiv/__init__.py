"""arXiv: what it has, and its papers' files, asked for as politely as its terms of use demand."""

fieldmark(7)

# NAME

fieldmark - the MinRisk method, and its figures

executable('paper_query', 'paper_query.c', dependencies: rig)

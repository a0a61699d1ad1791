executable('paper_query', 'paper_query.c', dependencies: rig)
executable('step', 'step.c', dependencies: core)
executable('mishaps', 'mishaps.c', dependencies: core)

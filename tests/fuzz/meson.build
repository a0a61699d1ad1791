# One target a name: NAME.c, and the sources of ui/ that it needs.
fuzz_targets = {
  'terminal': files('../../ui/tui/term/graphics_detection.c', '../../ui/tui/term/tmux.c', '../../ui/tui/term/input_parser.c'),
  'array': [],
  'labels': [],
  'preview': [],
  'session': [],
}

fuzzing = get_option('c_args').contains('-fsanitize=fuzzer-no-link')

foreach name, sources : fuzz_targets
  executable(
    'fuzz_' + name,
    [name + '.c', sources, fuzzing ? [] : 'replay.c'],
    include_directories: '../../ui',
    link_args: fuzzing ? '-fsanitize=fuzzer' : [],
    dependencies: core,
  )
endforeach

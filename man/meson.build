scdoc = find_program('scdoc')

foreach section : ['1', '5', '7']
  custom_target(
    input: 'fieldmark.@0@.scd'.format(section),
    output: 'fieldmark.' + section,
    command: scdoc,
    feed: true,
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + section,
  )
endforeach

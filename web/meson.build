# Bundles the scripts and styles of the SVG and the page, and turns each bundle into an array for src/output/assets.c.
esbuild = find_program('esbuild')
xxd = find_program('xxd')

web_files = files(
  'shared/labels.js',
  'shared/matching.js',
  'shared/scale.js',
  'flame/graphs.js',
  'flame/main.js',
  'flame/search.js',
  'flame/zoom.js',
  'history/changes.js',
  'history/chart.js',
  'history/charts.js',
  'history/data.js',
  'history/main.js',
  'history/style.css',
  'svg/controls.js',
  'svg/elements.js',
  'svg/style.css',
  'timeline/axis.js',
  'timeline/main.js',
  'timeline/spans.js',
  'report/causes.js',
  'report/columns.js',
  'report/data.js',
  'report/details.js',
  'report/dom.js',
  'report/dots.js',
  'report/findings.js',
  'report/main.js',
  'report/page.js',
  'report/phrases.js',
  'report/quantity.js',
  'report/quote.js',
  'report/scene.js',
  'report/style.css',
  'report/summary.js',
  'report/table.js',
  'report/toolbar.js',
  'report/tree.js',
  'report/view.js',
  'report/graphs/band.js',
  'report/graphs/layout.js',
  'report/graphs/margins.js',
  'report/graphs/paint.js',
  'report/graphs/section.js',
  'report/graphs/tooltip.js',
  'report/styles/graphs.css',
  'report/styles/page.css',
  'report/styles/quote.css',
  'report/styles/summary.css',
  'report/styles/tables.css',
)

# Not minified: that saves little, and could spell `]]>`, which ends the SVG's script.
embedded_sources = []
foreach name, entry : {
  'flame.js': 'flame/main.js',
  'timeline.js': 'timeline/main.js',
  'svg.css': 'svg/style.css',
  'report.js': 'report/main.js',
  'report.css': 'report/style.css',
  'history.js': 'history/main.js',
  'history.css': 'history/style.css',
}
  bundle = custom_target(
    input: entry,
    output: name,
    depend_files: web_files,
    capture: true,
    command: ['env', '-C', meson.current_source_dir(), esbuild, entry, '--bundle', '--log-level=warning'],
  )
  embedded_sources += custom_target(
    input: bundle,
    output: name + '.c',
    command: [xxd, '-i', '-n', 'pd_' + name.underscorify(), '@INPUT@', '@OUTPUT@'],
  )
endforeach

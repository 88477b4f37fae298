# `make site` adds the navigation, and runs MkDocs on a copy of this file beside the pages.
site_name: Worker pools in C++20
site_url: ""
docs_dir: pages
site_dir: site
use_directory_urls: false  # file:// has no index pages
theme:
  name: material
  custom_dir: theme
  font: false  # they would come from another host
  features: [navigation.footer, navigation.top]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: { icon: material/weather-night, name: Dark colours }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: { icon: material/weather-sunny, name: Light colours }
extra_css: [assets/course.css]
plugins: [search]
markdown_extensions:
  - attr_list
  - md_in_html
  - sane_lists
  - tables
  - toc: { permalink: true, toc_depth: 3 }
  - pymdownx.escapeall
  - pymdownx.highlight
  - pymdownx.superfences

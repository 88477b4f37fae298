// The folder that MkDocs reads. It mirrors the repository, and holds only what links reach.
#pragma once

#include "tools/site/markdown.hpp"

namespace tools {

class Pages {
 public:
  explicit Pages(grader::fs::path folder) : folder_(std::move(folder)) {}

  // Says that the caller will `write` the page for `file`, so a link to it must not.
  void reserve(const grader::fs::path& file) { published_.insert(file); }

  // Writes the page that stands for `file`, and those for everything that it links to.
  void write(const grader::fs::path& file, Markdown& page);

  // The same, from the file itself: a page, source code, a picture or a folder.
  void publish(const grader::fs::path& file);

  // A file that MkDocs only copies.
  void attach(const grader::fs::path& file, std::string_view content) const;

 private:
  void redirect(cmark_node* link, const grader::fs::path& file);
  void name_snippet(cmark_node* marker, const grader::fs::path& file);

  grader::fs::path folder_;
  std::set<grader::fs::path> published_;
};

// Within the folder: "lessons/given/types.hpp.md".
grader::fs::path page_for(const grader::fs::path& file);

// Solutions, hints, teaching notes and whatever is not the course's own.
bool is_withheld(const grader::fs::path& file);

}  // namespace tools

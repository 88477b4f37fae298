// Markdown, read by the parser that GitHub uses.
#pragma once

#include <cmark-gfm.h>

#include "grader/common.hpp"

namespace tools {

struct Heading {
  cmark_node* node;
  std::string text;
  std::string anchor;  // as GitHub makes it
};

// Owns its nodes, which the caller may change.
class Markdown {
 public:
  explicit Markdown(std::string_view text);

  std::vector<cmark_node*> all(cmark_node_type type) const;
  std::vector<cmark_node*> links_and_images() const;
  std::vector<Heading> headings() const;

  // Lists come out indented by four, which MkDocs needs and GitHub does not.
  std::string normalised() const;
  std::string html() const;

  // Text that `normalised` passes on untouched.
  void insert_block(cmark_node* before, const std::string& text);  // null is the end
  static void append_inline(cmark_node* parent, const std::string& text);
  static void keep_only_words(cmark_node* link);

 private:
  std::unique_ptr<cmark_node, decltype(&cmark_node_free)> root_;
};

int line_of(cmark_node* node);

// Where a link leads.
struct Target {
  grader::fs::path file;  // from the repository's root
  std::string anchor;
};

// Nothing if it leads to another host.
std::optional<Target> target_of(std::string_view url, const grader::fs::path& page);

}  // namespace tools

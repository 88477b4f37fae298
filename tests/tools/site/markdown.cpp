#include "tools/site/markdown.hpp"

#include <cmark-gfm-core-extensions.h>

#include <charconv>

#include "grader/text.hpp"

namespace tools {

using namespace grader;

namespace {

cmark_node* parse(std::string_view text) {
  cmark_gfm_core_extensions_ensure_registered();
  cmark_parser* parser = cmark_parser_new(CMARK_OPT_DEFAULT);
  cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
  cmark_parser_feed(parser, text.data(), text.size());
  cmark_node* root = cmark_parser_finish(parser);
  cmark_parser_free(parser);
  return root;
}

std::string taken(char* rendered) {
  const std::unique_ptr<char, decltype(&std::free)> owner(rendered, std::free);
  return rendered;
}

std::vector<cmark_node*> nodes_under(cmark_node* root, const std::set<cmark_node_type>& types) {
  std::vector<cmark_node*> found;
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root),
                                                                     cmark_iter_free);
  while (cmark_iter_next(walk.get()) != CMARK_EVENT_DONE) {
    if (cmark_iter_get_event_type(walk.get()) != CMARK_EVENT_ENTER) continue;
    cmark_node* node = cmark_iter_get_node(walk.get());
    if (types.contains(cmark_node_get_type(node))) found.push_back(node);
  }
  return found;
}

cmark_node* verbatim(cmark_node_type type, const std::string& text) {
  cmark_node* node = cmark_node_new(type);
  cmark_node_set_literal(node, text.c_str());
  return node;
}

// Letters of any alphabet stay. Dashes, quotation marks and arrows (U+2000 to U+2FFF) go.
std::string anchor_of(const std::string& heading) {
  constexpr unsigned char kPunctuationLead = 0xe2;
  std::string anchor;
  for (std::size_t i = 0; i < heading.size(); ++i) {
    const auto byte = static_cast<unsigned char>(heading[i]);
    if (byte == kPunctuationLead) {
      i += 2;
    } else if (byte == ' ' || byte == '-') {
      anchor += '-';
    } else if (byte == '_' || byte > 0x7f || std::isalnum(byte) != 0) {
      anchor += heading[i];
    }
  }
  return lower_case(anchor);
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    unsigned char byte = 0;
    const bool is_escape =
        text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(&text[i + 1], &text[i + 2] + 1, byte, 16).ptr == &text[i + 2] + 1;
    decoded += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return decoded;
}

}  // namespace

Markdown::Markdown(std::string_view text) : root_(parse(text), cmark_node_free) {}

std::vector<cmark_node*> Markdown::all(cmark_node_type type) const {
  return nodes_under(root_.get(), {type});
}

std::vector<cmark_node*> Markdown::links_and_images() const {
  return nodes_under(root_.get(), {CMARK_NODE_LINK, CMARK_NODE_IMAGE});
}

std::vector<Heading> Markdown::headings() const {
  std::vector<Heading> headings;
  std::map<std::string, int> uses;
  for (cmark_node* node : all(CMARK_NODE_HEADING)) {
    std::string text;
    for (cmark_node* words : nodes_under(node, {CMARK_NODE_TEXT, CMARK_NODE_CODE})) {
      text += cmark_node_get_literal(words);
    }
    std::string anchor = anchor_of(text);
    if (const int earlier = uses[anchor]++) anchor += fmt::format("-{}", earlier);
    headings.push_back({node, text, anchor});
  }
  return headings;
}

std::string Markdown::normalised() const {
  return taken(cmark_render_commonmark(root_.get(), CMARK_OPT_DEFAULT, 0));
}

std::string Markdown::html() const {
  return taken(cmark_render_html(root_.get(), CMARK_OPT_DEFAULT, nullptr));
}

void Markdown::insert_block(cmark_node* before, const std::string& text) {
  cmark_node* block = verbatim(CMARK_NODE_HTML_BLOCK, text);
  if (before != nullptr) {
    cmark_node_insert_before(before, block);
  } else {
    cmark_node_append_child(root_.get(), block);
  }
}

void Markdown::append_inline(cmark_node* parent, const std::string& text) {
  cmark_node_append_child(parent, verbatim(CMARK_NODE_HTML_INLINE, text));
}

void Markdown::keep_only_words(cmark_node* link) {
  while (cmark_node* words = cmark_node_first_child(link)) cmark_node_insert_before(link, words);
  cmark_node_free(link);
}

int line_of(cmark_node* node) { return cmark_node_get_start_line(node); }

std::optional<Target> target_of(std::string_view url, const fs::path& page) {
  const std::size_t hash = std::min(url.find('#'), url.size());
  if (url.starts_with("//") || contains(url.substr(0, hash), ":")) return std::nullopt;
  const fs::path path = percent_decoded(url.substr(0, std::min(hash, url.find('?'))));
  fs::path file = page;
  if (!path.empty()) file = path.is_absolute() ? path.relative_path() : page.parent_path() / path;
  file = file.lexically_normal();
  if (!file.has_filename()) file = file.parent_path();
  return Target{file, percent_decoded(url.substr(std::min(hash + 1, url.size())))};
}

}  // namespace tools

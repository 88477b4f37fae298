#include "tools/site/pages.hpp"

#include "tools/quiz/snippet.hpp"

namespace tools {

using namespace grader;

namespace {

bool is_under(const fs::path& file, const std::string& folder) {
  return (file.string() + '/').starts_with(folder + '/');
}

bool is_picture(const fs::path& file) {
  return std::set<fs::path>{".svg", ".png", ".jpg", ".gif"}.contains(file.extension());
}

// exercises/ may hold somebody's answers, so the site shows the starters in their place.
fs::path source_of(const fs::path& file) {
  if (!is_under(file, "exercises")) return file;
  return ("tests/starters" / file.lexically_relative("exercises")).lexically_normal();
}

std::string listing_of(const fs::path& folder) {
  std::set<std::string> lines;
  for (const fs::directory_entry& entry : fs::directory_iterator(source_of(folder))) {
    const std::string name = entry.path().filename();
    if (is_withheld(folder / name)) continue;
    // Only the student's folders are followed down, or one link would publish every test.
    const bool linked =
        !entry.is_directory() || is_under(folder, "lessons") || is_under(folder, "exercises");
    lines.insert(linked ? fmt::format("- [`{0}`](</{1}/{0}>)\n", name, folder.string())
                        : fmt::format("- `{}/`\n", name));
  }
  return fmt::format("# `{}/`\n\n{}", folder.string(), fmt::join(lines, ""));
}

std::string markdown_of(const fs::path& file) {
  if (fs::is_directory(source_of(file))) return listing_of(file);
  std::string text = read_text(source_of(file));
  if (file.extension() == ".md") return text;
  const std::map<fs::path, std::string> languages{
      {".cpp", "cpp"}, {".hpp", "cpp"}, {".c", "c"}, {".toml", "toml"}, {".sh", "sh"}};
  const auto language = languages.find(file.extension());
  return fmt::format("# {}\n\n`{}`\n\n````````{}\n{}\n````````\n", file.filename().string(),
                     file.string(), language != languages.end() ? language->second : "text",
                     trim(text));
}

std::string url_of(const fs::path& file, const fs::path& linking_file) {
  const fs::path from = "/" / page_for(linking_file).parent_path();
  return replace_all(("/" / page_for(file)).lexically_relative(from), " ", "%20");
}

}  // namespace

fs::path page_for(const fs::path& file) {
  if (is_picture(file)) return file;
  // MkDocs passes over names that begin with a dot.
  const std::string path = replace_all("/" + file.string(), "/.", "/dot-").substr(1);
  return file.extension() == ".md" ? path : path + ".md";
}

bool is_withheld(const fs::path& file) {
  // A symbolic link is judged by where it leads.
  const fs::path real = fs::relative(fs::absolute(source_of(file)));
  for (const char* folder : {"solutions", "tests/corpus", "exercises", "build", ".git", ".."}) {
    if (is_under(real, folder)) return true;
  }
  return real.filename() == "teaching.md" || real.filename() == "hints.toml";
}

void Pages::write(const fs::path& file, Markdown& page) {
  reserve(file);
  for (cmark_node* link : page.links_and_images()) redirect(link, file);
  for (const Heading& heading : page.headings()) {
    Markdown::append_inline(heading.node, " {#" + heading.anchor + "}");
  }
  for (cmark_node* block : page.all(CMARK_NODE_HTML_BLOCK)) {
    const std::string html = cmark_node_get_literal(block);
    cmark_node_set_literal(block, replace_all(html, "<details>", "<details markdown>").c_str());
    name_snippet(block, file);
  }
  attach(page_for(file), page.normalised());
}

void Pages::publish(const fs::path& file) {
  if (!published_.insert(file).second) return;
  if (is_picture(file)) return attach(file, read_file(source_of(file)));
  Markdown page(markdown_of(file));
  write(file, page);
}

void Pages::attach(const fs::path& file, std::string_view content) const {
  write_file(folder_ / file, content);
}

void Pages::redirect(cmark_node* link, const fs::path& file) {
  const std::string url = cmark_node_get_url(link);
  std::optional<Target> target = target_of(url, file);
  if (!target) {
    // The browser would fetch it from another host.
    if (cmark_node_get_type(link) == CMARK_NODE_IMAGE) Markdown::keep_only_words(link);
    return;
  }
  if (target->file.empty() || target->file == ".") target->file = "README.md";
  if (fs::exists(source_of(target->file) / "README.md")) target->file /= "README.md";
  if (is_withheld(target->file)) return Markdown::keep_only_words(link);
  if (!published_.contains(target->file) && !fs::exists(source_of(target->file))) {
    throw Error("{}:{}: the link {} leads to no file.", file.string(), line_of(link), url);
  }
  publish(target->file);
  const bool has_anchor = target->file.extension() == ".md" && !target->anchor.empty();
  cmark_node_set_url(
      link, (url_of(target->file, file) + (has_anchor ? "#" + target->anchor : "")).c_str());
}

// The marker above a snippet becomes a link to the whole program.
void Pages::name_snippet(cmark_node* marker, const fs::path& file) {
  const std::optional<Snippet> snippet = Snippet::marked_by(cmark_node_get_literal(marker));
  if (!snippet) return;
  const fs::path source = (file.parent_path() / snippet->file).lexically_normal();
  if (is_withheld(source)) {
    throw Error("{}:{}: the site may not quote {}.", file.string(), line_of(marker), snippet->file);
  }
  publish(source);
  const std::string link =
      fmt::format("[{}]({})\n{{: .snippet }}\n", snippet->file, url_of(source, file));
  cmark_node_set_literal(marker, link.c_str());
}

}  // namespace tools

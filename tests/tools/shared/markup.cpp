#include "tools/shared/markup.hpp"

#include "grader/text.hpp"

namespace tools {
namespace {

// The length of the character that the text begins with; 0 if it is none that XML allows.
std::size_t character_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return 1;
  const std::size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : 2;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return 0;
  std::uint32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3fU);
  }
  const bool is_shortest = code >= (length == 4 ? 0x10000U : length == 3 ? 0x800U : 0x80U);
  const bool is_reserved = (code >= 0xd800 && code <= 0xdfff) || code == 0xfffe || code == 0xffff;
  return is_shortest && !is_reserved && code <= 0x10ffff ? length : 0;
}

}  // namespace

std::string well_formed(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    valid += length == 0 ? "\xef\xbf\xbd" : text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return grader::printable(valid);
}

std::string markup_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : well_formed(text)) {
    const bool is_special = c == '&' || c == '<' || c == '>' || c == '"' || c == '\'';
    escaped += is_special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

}  // namespace tools

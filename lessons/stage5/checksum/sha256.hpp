// The job: one file's SHA-256, by OpenSSL, and its line in the format of sha256sum.
#pragma once

#include <fcntl.h>
#include <openssl/evp.h>
#include <openssl/sha.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "types.hpp"

namespace checksum {

namespace fs = std::filesystem;

inline constexpr std::size_t kBlockBytes = std::size_t{64} << 10;

inline std::string hex_of(unsigned char byte) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  return {kDigits[byte / 16], kDigits[byte % 16]};
}

class Sha256 {
 public:
  Sha256() { check(state_ && EVP_DigestInit_ex(state_.get(), EVP_sha256(), nullptr) == 1); }

  void add(std::span<const char> bytes) {
    check(EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size()) == 1);
  }

  std::string finish() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    check(EVP_DigestFinal_ex(state_.get(), digest.data(), nullptr) == 1);
    std::string text;
    for (const unsigned char byte : digest) text += hex_of(byte);
    return text;
  }

 private:
  static void check(bool worked) {
    if (!worked) throw std::runtime_error("OpenSSL cannot compute SHA-256");
  }

  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> state_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
};

// Unlike an ifstream, it says why it failed.
class File {
 public:
  // O_NONBLOCK: should a named pipe have taken the file's place, this must not wait for a writer.
  explicit File(const fs::path& path)
      : path_(path), descriptor_(open(path.c_str(), O_RDONLY | O_NONBLOCK | O_NOFOLLOW)) {
    if (descriptor_ < 0) fail();
  }
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() { close(descriptor_); }

  // Returns the number of bytes read, which is 0 at the end.
  std::size_t read_into(std::span<char> block) const {
    const ssize_t size = read(descriptor_, block.data(), block.size());
    if (size < 0) fail();
    return static_cast<std::size_t>(size);
  }

 private:
  [[noreturn]] void fail() const {
    const std::error_code why(errno, std::generic_category());
    throw fs::filesystem_error("cannot read", path_, why);
  }

  fs::path path_;
  int descriptor_;
};

// A name must not break its line. sha256sum marks a line that has escapes with a leading backslash.
inline std::string line_for(const std::string& digest, const std::string& name) {
  std::string escaped;
  for (const char letter : name) {
    switch (letter) {
      case '\\': escaped += "\\\\"; break;
      case '\n': escaped += "\\n"; break;
      case '\r': escaped += "\\r"; break;
      default: escaped += letter;
    }
  }
  return (escaped == name ? "" : "\\") + digest + "  " + escaped + "\n";
}

// [job]
inline std::string hash_file(const fs::path& path, const std::stop_token& stop) {
  const File file(path);
  Sha256 hash;
  std::vector<char> block(kBlockBytes);
  while (const std::size_t size = file.read_into(block)) {
    if (stop.stop_requested()) throw workerpool::Cancelled();
    hash.add({block.data(), size});
  }
  return line_for(hash.finish(), path.native());
}
// [/job]

}  // namespace checksum

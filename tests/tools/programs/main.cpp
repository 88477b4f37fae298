// `make checksum` and `make serve`.
#include "tools/programs/real_program.hpp"
#include "tools/shared/command_line.hpp"

int main(int argc, char** argv) {
  using namespace tools;
  std::string folder;
  std::string address = "127.0.0.1";
  std::string port = "8080";
  const auto checksum = [&](Session& session) {
    if (folder.empty()) throw grader::Error("Name a folder: make checksum DIR=lessons");
    return become(session, {"lessons/stage5/checksum", {"libcrypto"}}, {folder});
  };
  const auto serve = [&](Session& session) {
    // Newer releases of its header call OpenSSL themselves.
    return become(session, {"lessons/stage6/server", {"cpp-httplib", "libcrypto"}},
                  {address, port});
  };
  return run_tool(argc, argv, {{"checksum", checksum}, {"serve", serve}},
                  {{"DIR", &folder}, {"LISTEN", &address}, {"PORT", &port}});
}

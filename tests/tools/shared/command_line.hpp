#pragma once

#include <variant>

#include "tools/shared/session.hpp"

namespace tools {

using Commands = std::map<std::string, std::function<int(Session&)>>;

// A tool's own variable, such as OUT. A string that begins with ~/ has it expanded.
using Variables =
    std::map<std::string, std::variant<std::string*, bool*, std::uint32_t*, std::uint64_t*>>;

// A tool's main: `tool command [stage]`. Variables come from the environment, which is how make
// passes them without quoting. An exception becomes a message and the status kNoVerdict.
int run_tool(int argc, char** argv, const Commands& commands, Variables variables = {});

}  // namespace tools

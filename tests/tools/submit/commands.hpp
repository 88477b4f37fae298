#pragma once

#include "tools/shared/session.hpp"

namespace tools {

int submit(Session& session, const std::string& out);
int update(Session& session);
int junit(Session& session);

}  // namespace tools

#pragma once

#include "tools/shared/session.hpp"

namespace tools {

int build_site(Session& session);
int check_docs(Session& session);

}  // namespace tools

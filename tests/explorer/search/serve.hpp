#pragma once

#include "explorer/search/search.hpp"

namespace explorer {

// Searches, explains or replays, as the environment asks (see request.hpp).
Outcome serve_request(Setup setup, Budget budget);

}  // namespace explorer

// What a drill's check is written with. It does without GoogleTest, to compile quickly.
#pragma once

#include "explorer/explorer.hpp"
#include "support/background.hpp"
#include "support/probes.hpp"
#include "support/standard_headers.hpp"

namespace drill {

// Declared one by one, so that they hide whatever a student gives the same name.
using explorer::pass_time;
using explorer::settle;
using explorer::this_thread;
using explorer::threads_started;
using explorer::threads_unjoined;
using support::any_of;
using support::Counter;
using support::Gate;
using support::Gauge;
using support::in_background;
using support::Log;
using support::maybe;
using namespace std::chrono_literals;

// Each drill's NAME_test.cpp defines this. The first failed expectation ends it.
void check();

// The main in the drill's file. Only the course's own tests run it.
void run_own_main();

// Where the student writes the test: which of the manifest's `must_catch` to try it on, counted
// from 1. At 0, a right version.
int wrong_version();

void expect(bool holds, const char* otherwise);
// Fails with "<what> is 2, but should be 3."
void expect_equal(const char* what, long actual, long expected);

// Lets so much time pass that polling shows, as does a wait that gives up.
inline void wait_ages() { pass_time(24h * 60); }

}  // namespace drill

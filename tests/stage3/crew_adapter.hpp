// The student's channel, for the exercises that are built on it.
#pragma once

#include "channel.hpp"

template <class T>
using TestedChannel = workerpool::Channel<T>;

#include "stage2/channel_adapter.hpp"
#include "stage3/worker_api.hpp"

template class api::Channel<api::Result>;

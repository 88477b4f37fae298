#include "channel.hpp"

template <class T>
using TestedChannel = workerpool::Channel<T>;

#include "stage2/channel_adapter.hpp"

template class api::Channel<int>;

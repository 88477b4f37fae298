#include "fast_channel.hpp"

template <class T>
using TestedChannel = workerpool::FastChannel<T>;

#include "stage2/channel_adapter.hpp"

template class api::Channel<int>;

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include <rastrum/frame.hpp>
#include <rastrum/tuning.hpp>

#include "common/support/memory.hpp"
#include "cuda/namespace.hpp"

namespace rastrum::RASTRUM_GPU {

/// Rows of bytes that lie `pitch` apart on the host, and side by side on the device.
struct HostRows {
    std::size_t row_bytes, rows, pitch;
};

enum class Transfer : std::uint8_t {
    in_order,
    overlapped,  ///< Later work does not wait for it, until `await_transfers`.
};

/// One card and one stream of work. All that the backend asks of the CUDA runtime is here, and
/// every call is checked. Work is queued in order, and is done when `finish` returns.
class Device {
public:
    Device(int index, const Tuning& tuning);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    /// Makes this the calling thread's card.
    void activate();

    int multiprocessors() const;
    std::size_t memory_bytes() const;

    /// Throws OutOfDeviceMemory.
    Memory allocate(std::size_t bytes);
    Allocator pinned_allocator() const;

    void clear(void* target, std::size_t bytes);
    void upload(void* target, const void* source, HostRows shape);
    /// The target may also be on the device.
    void download(void* target, const void* source, HostRows shape, Transfer transfer);
    void await_transfers();

    /// Charges the time since the last mark to a stage. A null name only starts the clock.
    void mark(const char* stage);
    /// Waits for the queued work, and adds the times of its stages.
    void finish(std::vector<StageTime>& times);

    /// Queues a kernel that takes one argument. See `launch`.
    void launch(const void* kernel, unsigned blocks, unsigned threads, const void* argument);

    /// Queues as one graph what `queue` would, which may only clear, launch and mark. The graph of
    /// an earlier frame is reused, with new arguments.
    void queue_as_graph(const std::function<void()>& queue);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// An owning array in device memory.
template <class T>
class DeviceArray {
public:
    T* data() const { return buffer_.data(); }
    std::size_t size() const { return buffer_.size(); }

    /// Makes room for `count` elements, and keeps none of the old ones when it has to grow.
    T* reserve(Device& device, std::size_t count) {
        if (count > size()) {
            buffer_ = {};
            buffer_ = buffer_in<T>(device.allocate(count * sizeof(T)), count);
        }
        return data();
    }

    T* assign(Device& device, std::span<const T> values) {
        reserve(device, values.size());
        update(device, values, 0, values.size());
        return data();
    }

    /// Copies `count` elements from `first` on, to the same place.
    void update(Device& device, std::span<const T> values, std::size_t first, std::size_t count) {
        const std::size_t bytes = count * sizeof(T);
        if (count > 0) device.upload(data() + first, values.data() + first, {bytes, 1, bytes});
    }

    T* zeroed(Device& device, std::size_t count) {
        device.clear(reserve(device, count), count * sizeof(T));
        return data();
    }

private:
    Buffer<T> buffer_;
};

}  // namespace rastrum::RASTRUM_GPU

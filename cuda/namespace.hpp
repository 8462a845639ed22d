#pragma once

/// This folder is compiled twice, for a GPU and for the emulator, and both link into one program.
#ifdef RASTRUM_EMULATED
#define RASTRUM_GPU emulated_gpu
#else
#define RASTRUM_GPU gpu
#endif

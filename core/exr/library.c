#include "core/exr/library.h"

#include <dlfcn.h>
#include <pthread.h>

static ExrLibrary library;
static Error failure;

static void *find(void *handle, const char *name) {
    void *function = dlsym(handle, name);
    if (!function)
        error_set(&failure, ERROR_SYSTEM, "%s has no %s", OPENEXR_SONAME, name);
    return function;
}

static void open_library(void) {
    void *handle = dlopen(OPENEXR_SONAME, RTLD_LAZY);
    if (!handle) {
        error_set(&failure, ERROR_SYSTEM, "EXR files need the OpenEXR library: %s", dlerror());
        return;
    }
#define FIND(name) library.name = find(handle, "exr_" #name);
    EXR_FUNCTIONS(FIND)
}

const ExrLibrary *exr_library(Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_library);
    if (failure.kind == ERROR_NONE)
        return &library;
    *error = failure;
    return NULL;
}

static void ignore_message(exr_const_context_t context, exr_result_t code, const char *message) {
    (void)context, (void)code, (void)message;
}

exr_context_initializer_t exr_quiet_settings(void *user_data) {
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = ignore_message;
    settings.user_data = user_data;
    return settings;
}

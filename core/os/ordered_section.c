// OpenMP's own `ordered` would do, but only in a loop that no other thread can help with.
#include "core/os/ordered_section.h"

#include <assert.h>

bool ordered_section_enter(OrderedSection *section, int index) {
    pthread_mutex_lock(&section->mutex);
    assert(index >= section->current);
    while (section->current != index && !section->broken)
        pthread_cond_wait(&section->passed, &section->mutex);
    const bool ok = !section->broken;
    pthread_mutex_unlock(&section->mutex);
    return ok;
}

bool ordered_section_leave(OrderedSection *section, bool succeeded) {
    pthread_mutex_lock(&section->mutex);
    section->current++;
    section->broken = !succeeded;
    pthread_cond_broadcast(&section->passed);
    pthread_mutex_unlock(&section->mutex);
    return succeeded;
}

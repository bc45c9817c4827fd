target_sources(kiln PRIVATE journal.c journal_data.c journal_settings.c journal_sweep.c recovery.c restore.c saved.c)

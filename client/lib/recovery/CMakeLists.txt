target_sources(kiln PRIVATE journal.c journal_data.c journal_settings.c journal_sweep.c recovery.c restore.c restore_plan.c saved.c)

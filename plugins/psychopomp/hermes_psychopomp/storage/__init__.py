"""What is kept on disk: the database, its spare copy, backups and the latest sign of life."""

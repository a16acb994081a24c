CHECKPOINT {{ alias }}

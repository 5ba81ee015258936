- name: Prepare kiosks
  hosts: kiosks
  gather_facts: false
  tasks:
    - name: Choose a folder
      set_fact: { folder: "{{ playbook_dir }}/out/{{ inventory_hostname }}" }
    - name: Create folders
      file: { path: "{{ folder }}/{{ item }}", state: directory }
      loop: [maps, fonts]
    - name: Note the languages
      set_fact: { language: "{{ item }}" }
      loop: [en, de, fr, nl]
    - name: Install the printer
      debug: { msg: "{{ item }}" }
      loop: [driver, paper, queue]
      when: printer is defined
    - name: Show the folder
      debug: { msg: "{{ inventory_hostname }} is ready" }
      run_once: true
    - name: Read the old version
      shell: "echo no version file >&2; exit 3"
      ignore_errors: true
    - name: Write the layout
      copy: { content: "screen={{ screen }}\n", dest: "{{ folder }}/layout.conf" }
    - name: Mark as done
      set_fact: { done: true }
